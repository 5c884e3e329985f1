"""A throw-away nginx on loopback."""

import socket
import subprocess
from contextlib import contextmanager

CONFIG = """
daemon off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    proxy_max_temp_file_size 0;
    {temp_paths}
    server {{
        listen 127.0.0.1:{port};
        {locations}
    }}
}}
"""
TEMP_PATHS = "".join(
    f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
)


@contextmanager
def running_nginx(program, folder, locations):
    """Yield the port. nginx inherits a socket that listens already, so nothing has to wait."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port, descriptor = listener.getsockname()[1], listener.fileno()
        config = CONFIG.format(port=port, locations=locations, temp_paths=TEMP_PATHS)
        (folder / "nginx.conf").write_text(config)
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        inherited = {"env": {"NGINX": f"{descriptor};"}, "pass_fds": [descriptor]}
        with subprocess.Popen(command, **inherited) as nginx:
            try:
                yield port
            finally:
                nginx.terminate()
