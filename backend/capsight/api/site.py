"""Where the server listens, and under which names people may reach it."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from capsight.core.errors import InputError

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Site:
    host: str = "127.0.0.1"
    port: int = 0
    certificate: Path | None = None
    key: Path | None = None
    public_url: str | None = None
    """The HTTPS address that people open. Without a certificate, it declares a proxy in front."""

    def __post_init__(self) -> None:
        if self.public_url is not None:
            _https_origin(self.public_url)
        if self.key and not self.certificate:
            raise InputError("--key needs --certificate.")
        if not self.secure and not _is_loopback(self.host):
            raise InputError(
                f'Other machines could reach "{self.host}", so it needs HTTPS. Give --certificate '
                "and --key, or put an HTTPS proxy in front and give its address as --public-url."
            )
        if self.host in EVERY_INTERFACE and self.public_url is None:
            raise InputError(
                "Say with --public-url which address people will open, "
                f"such as https://capsight.example.org:{self.port}."
            )

    @property
    def secure(self) -> bool:
        """Whether browsers talk HTTPS, to this server or to its proxy."""
        return self.certificate is not None or self.public_url is not None

    @property
    def url(self) -> str:
        if self.public_url is not None:
            return _https_origin(self.public_url)
        name = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self._scheme}://{name}:{self.port}"

    def knows_host(self, header: str) -> bool:
        """Any port passes, since tunnels change it. DNS rebinding needs a foreign name."""
        try:
            name = urlsplit(f"//{header}").hostname
        except ValueError:
            return False
        return name in (*LOOPBACK_NAMES, self.host.lower(), urlsplit(self.url).hostname)

    def knows_origin(self, header: str, host_header: str) -> bool:
        return header.lower() in (self.url.lower(), f"{self._scheme}://{host_header.lower()}")

    def visitor(self, peer: str, forwarded_for: Sequence[str]) -> str:
        """The address that a request comes from.

        Only a declared proxy is believed, and only for the last entry: the visitor wrote the rest.
        """
        if self.public_url is None or self.certificate is not None or not forwarded_for:
            return peer
        return forwarded_for[-1].rpartition(",")[2].strip()

    @property
    def _scheme(self) -> str:
        return "https" if self.secure else "http"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _https_origin(url: str) -> str:
    """`url` as a browser writes it in the Origin header."""
    problem = InputError(
        f'--public-url is "{url}". Give an HTTPS address with no path, like https://example.org.'
    )
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError as error:
        raise problem from error
    extras = (parts.path.strip("/"), parts.query, parts.fragment, parts.username)
    if parts.scheme != "https" or not parts.hostname or any(extras):
        raise problem
    authority = parts.netloc.removesuffix(":443") if port == 443 else parts.netloc
    return f"https://{authority.lower()}"
