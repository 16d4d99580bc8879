"""What stands round the lesson `descent.py`.

subgradients, unconstrained   J and its subgradient for any model, and for one problem
symbols                       the same in symbols
rates, visits, runs           a user's choices, and the steps
unknowns, slope, history      the results, as data and as tables
"""
