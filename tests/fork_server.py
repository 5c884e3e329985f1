"""Starts a command by forking a Python that has imported the libraries already.

Importing them is most of a short command's time. The command is still a process of its own, with
its arguments, folder, environment, pipes and exit status, and it imports our package itself.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module

# None may read the environment as it is imported (tldextract does), or install a reactor.
LIBRARIES = """
    babel.numbers filelock jinja2 numpy openpyxl protego pydantic.fields rapidfuzz requests
    rich.console rich.live rich.table ruamel.yaml scrapy.cmdline scrapy.commands.bench
    scrapy.commands.parse scrapy.core.downloader.handlers.http11 sqlalchemy.dialects.sqlite uvloop
    yaml
"""
MAX_REQUEST_BYTES = 1 << 20


def run_forked(args, cwd, env=None, timeout=120):
    """Run `python -m MODULE ...` or `python SCRIPT ...`, given the words after `python`.

    Of the variables that Python reads as it starts, only PYTHONPATH takes effect.
    """
    return _start_server().run([*map(str, args)], cwd, env or dict(os.environ), timeout)


@cache
def _start_server():
    server = ForkServer()
    atexit.register(server.close)
    return server


class ForkServer:
    """Runs one command at a time."""

    def __init__(self):
        self.channel, theirs = socket.socketpair()
        with theirs:
            # -P keeps this folder off the path. Python chooses its buffering by what stdout is.
            command = [sys.executable, "-P", __file__, str(theirs.fileno())]
            self.process = subprocess.Popen(
                command, pass_fds=[theirs.fileno()], stdout=subprocess.PIPE
            )

    def run(self, args, cwd, env, timeout):
        """Like `subprocess.run`, with the output captured as text."""
        (stdout, stdout_end), (stderr, stderr_end) = os.pipe(), os.pipe()
        request = json.dumps([args, str(cwd), env, timeout]).encode() + b"\n"
        socket.send_fds(self.channel, [request], [stdout_end, stderr_end])
        os.close(stdout_end)
        os.close(stderr_end)
        with ThreadPoolExecutor() as pool:
            output = list(pool.map(_read_text, (stdout, stderr)))
        status = int(self.channel.recv(16))
        if status == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(args, timeout, *output)
        return subprocess.CompletedProcess(args, status, *output)

    def close(self):
        self.channel.close()
        self.process.communicate()


def _read_text(pipe):
    with os.fdopen(pipe) as file:
        return file.read()


def _serve(channel):
    """Fork for each request. Only the children return, with the request and its pipes."""
    while True:
        request, pipes, *_ = socket.recv_fds(channel, MAX_REQUEST_BYTES, 2)
        if not request:
            sys.exit()
        while not request.endswith(b"\n"):
            request += channel.recv(MAX_REQUEST_BYTES)
        if not (child := os.fork()):
            return *json.loads(request), pipes
        for pipe in pipes:
            os.close(pipe)
        channel.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _main():
    for library in LIBRARIES.split():
        import_module(library)
    gc.freeze()
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        args, cwd, environment, timeout, pipes = _serve(channel)
    for stream, pipe in enumerate(pipes, start=1):
        os.dup2(pipe, stream)
        os.close(pipe)
    signal.alarm(timeout)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    if args[0] == "-m":
        sys.argv[:] = args[1:]
        sys.path.insert(0, cwd)
        runpy.run_module(args[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv[:] = args
        runpy.run_path(args[0], run_name="__main__")


if __name__ == "__main__":
    _main()
