"""`svmqp web`."""

import webbrowser
from contextlib import suppress

import click

from svmqp.cli.app import show
from svmqp.cli.options import Text, flag, path_option, whole_number
from svmqp.text.messages import say
from svmqp.web.export import export
from svmqp.web.server import PageServer


@click.command(
    params=[
        path_option(
            "--export folder", "DIR", say("Write the page as a folder for any static host. Needs npm and pip.")
        ),
        whole_number("--port", say("The port on this computer. Default: any free one.")),
        flag("--no-browser", say("Only print the page's address.")),
    ]
)
@click.pass_obj
def web(lang: Text, folder: Text, port: int | None, no_browser: bool) -> int:
    if folder is not None:
        export(folder, show)
        show(say("The page is in {folder}. Put that folder on any web server.", folder=folder))
        return 0
    with PageServer(port or 0) as server, suppress(KeyboardInterrupt):
        address = f"{server.address}?lang={lang}" if lang else server.address
        show(say("The page is at {address} for this computer only. Ctrl-C ends it.", address=address))
        if not no_browser:
            webbrowser.open(address)
        server.serve_forever()
    return 0
