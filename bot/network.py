"""What every client that leaves this machine shares: one trust store, and one rule for proxies."""

import logging
import os
import ssl
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi

log = logging.getLogger(__name__)


@cache
def tls() -> ssl.SSLContext:
    """The system's certificates and certifi's, loaded once. No handshake waits for another."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's Python for macOS has no others.
    # Python 3.13 sets this flag, which refuses the many company authorities that lack keyUsage.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def proxy_for(url: str) -> str | None:
    """HTTPS_PROXY, or else HTTP_PROXY, unless NO_PROXY names the host."""
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("http")
    if proxy is None or proxy_bypass(urlsplit(url).netloc):
        return None
    # urllib speaks plain HTTP to a proxy whatever its scheme, so websockets is told to as well.
    return "http://" + proxy.split("://")[-1]


def ignore_socks_proxies() -> None:
    """Slack's SDK can't use one, and the other clients would crash on the setting."""
    for name, value in list(os.environ.items()):
        if name.lower().endswith("_proxy") and value.lower().startswith("socks"):
            log.warning("%s names a SOCKS proxy, which evalbot can't use, so it is ignored", name)
            del os.environ[name]
