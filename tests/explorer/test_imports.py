"""The exported page's Python has NumPy, python-flint and contourpy, and nothing else."""

import subprocess
import sys

VISIT = """
import sys
for name in ("scipy", "numba", "cvxpy", "matplotlib", "threadpoolctl", "sympy", "sklearn", "pandas", "click", "mpmath"):
    sys.modules[name] = None

from svmqp.explorer.session import Session
from svmqp.models.model import Model

session = Session()


def ask(**request):
    frame = session.handle(request)
    assert not frame["notice"] and "Not solved" not in frame["result"], (request, frame["notice"])


crowd = " ".join(f"({k % 13},{k * k % 17},{(-1) ** (k % 3)})" for k in range(200))
for address in ("example=outlier", "example=watermelon&kernel=rbf&gamma=5", f"points={crowd}&C=1&kernel=rbf&gamma=1"):
    ask(edit="open", address=address, language="en")
    for model in Model.names()[1:]:
        ask(edit="set", name="model", value=model)
ask(edit="open", address=f"points={crowd}&C=1", language="en")
ask(edit="open", address="example=five-points", language="zh")
for view in ("steps", "smo", "check"):
    ask(edit="show", view=view)
ask(edit="press", name="exercise")
for view, box, text in [("check", "b", "1"), ("derive", "dual", "max sum_i a_i"), ("kernel", "formula", "exp(x.z)")]:
    ask(edit="show", view=view)
    ask(edit="type", name=f"view.{box}", value=text)
    ask(edit="set", name=f"view.{box}", value=text)
"""


def test_every_view_and_model_works_without_the_other_libraries():
    done = subprocess.run([sys.executable, "-c", VISIT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
