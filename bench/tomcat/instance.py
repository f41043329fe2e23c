"""Debian's Tomcat 10, started by its own catalina.sh, with the application in this folder."""
import os
import random
import re
import shlex
import shutil
import signal
import ssl
import subprocess
import time
import zipfile
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from typing import Callable, Sequence

from compare.machine import Machine
from compare.process import Failure

CATALINA_HOME = Path("/usr/share/tomcat10")
APPLICATION = Path(__file__).parent
HOST = "127.0.0.1"
TIMEOUT_S = 600
LARGE_FILE = random.Random(1).randbytes(1 << 19).hex()  # 1 MB of text.


def fetch(connection: HTTPConnection, path: str) -> tuple[int, str]:
    connection.request("GET", path)
    response = connection.getresponse()
    return response.status, response.read().decode()


def require_page(connection: HTTPConnection, path: str, ending: str) -> None:
    status, text = fetch(connection, path)
    if status != 200 or not text.endswith(ending):
        raise Failure(f"{path} gave status {status} and {text[-500:]!r}, where the end should be {ending[-500:]!r}")


class Tomcat:
    """A running server, whose files are all in `base`. `wrapper` is a command to start it under."""

    def __init__(self, machine: Machine, base: Path, java_home: Path, options: Sequence[str],
                 wrapper: Sequence[str]) -> None:
        self._base, self._version = base, 0
        self._classes = Path(machine.compile(APPLICATION, ["Catalog"], [str(CATALINA_HOME / "lib/servlet-api.jar")])
                             .partition(":")[0])
        self._create_base(machine)
        environment = {key: value for key, value in machine.runner.environment.items()
                       if key not in ("JRE_HOME", "JAVA_OPTS", "WEFT_JDK")}
        environment.update(JAVA_HOME=str(java_home), CATALINA_BASE=str(base), CATALINA_OPTS=shlex.join(options))
        with open(base / "console", "wb") as console:
            self.process = subprocess.Popen([*wrapper, str(CATALINA_HOME / "bin/catalina.sh"), "run"], cwd=base,
                                            env=environment, stdin=subprocess.DEVNULL, stdout=console, stderr=console)

    def __enter__(self) -> "Tomcat":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def _create_base(self, machine: Machine) -> None:
        conf = self._base / "conf"
        shutil.copytree(CATALINA_HOME / "skel/conf", conf)
        shutil.copy(APPLICATION / "server.xml", conf)
        for folder in ("logs", "temp", "webapps", "work"):
            (self._base / folder).mkdir()
        machine.output(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={HOST}", "-addext",
                        f"subjectAltName=IP:{HOST}", "-keyout", f"{conf}/key.pem", "-out", f"{conf}/certificate.pem"])
        self._install_next_version()

    def _install_next_version(self) -> None:
        self._version += 1
        war = self._base / "app.war"
        with zipfile.ZipFile(war, "w") as archive:
            archive.write(self._classes / "Catalog.class", "WEB-INF/classes/Catalog.class")
            archive.write(APPLICATION / "items.jsp", "items.jsp")
            archive.writestr("large.txt", LARGE_FILE)
            archive.writestr("WEB-INF/web.xml",
                             (APPLICATION / "web.xml").read_text().replace("@VERSION@", str(self._version)))
        # Tomcat overlooks a change of time that is under a second, and waits for a file that is younger than one.
        os.utime(war, (0, 1_000_000_000 + 10 * self._version))
        war.rename(self._base / "webapps/app.war")

    def _await(self, what: str, happened: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not happened():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise Failure(f"Tomcat failed to {what}\n{self.console()[-3000:]}")
            time.sleep(0.1)

    def await_start(self) -> None:
        self._await("start", lambda: "Server startup in" in self.console())

    def console(self) -> str:
        return (self._base / "console").read_text(errors="replace")

    def port(self, scheme: str) -> int:
        return int(re.findall(rf'Starting ProtocolHandler \["{scheme}-.*-(\d+)"\]', self.console())[0])

    def connect(self, scheme: str = "http") -> HTTPConnection:
        """A connection that fails, and does not open again, if the server closes it."""
        port = self.port(scheme)
        connection = HTTPConnection(HOST, port, TIMEOUT_S)
        if scheme == "https":
            trust = ssl.create_default_context(cafile=self._base / "conf/certificate.pem")
            connection = HTTPSConnection(HOST, port, timeout=TIMEOUT_S, context=trust)
        connection.connect()
        connection.auto_open = False
        return connection

    def about(self) -> dict[str, str]:
        """What the application says of the process; nothing while it is not deployed."""
        connection = self.connect()
        status, text = fetch(connection, "/app/about")
        connection.close()
        return dict(re.findall(r"(\w+)=(.*)", text)) if status == 200 else {}

    def redeploy(self) -> None:
        self._install_next_version()
        self._await("redeploy", lambda: self.console().count("app.war] has finished") == self._version)
        if self.about().get("version") != str(self._version):
            raise Failure(f"version {self._version} is deployed, but the application says {self.about()}")

    def cpu_s(self) -> tuple[float, float]:
        """In user mode, and in the kernel."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) / os.sysconf("SC_CLK_TCK"), int(fields[12]) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self) -> float:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def stop(self) -> None:
        """By SIGTERM, as a service manager does. Fails unless the whole run was clean."""
        self.process.terminate()
        status = self.process.wait(TIMEOUT_S)
        console = self.console()
        if status != 128 + signal.SIGTERM or console.count("Destroying ProtocolHandler") != 2 or "SEVERE" in console:
            raise Failure(f"Tomcat ended with status {status}\n{console[max(console.find('SEVERE'), 0):][:5000]}")
