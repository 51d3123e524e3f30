"""The networks that a first start meets: no root certificates, a company's own, and proxies."""

import base64
import datetime as dt
import os
import ssl
import urllib.request
from contextlib import closing
from pathlib import Path

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from evalbot_client import _wire

from bot.network import tls
from tests.support.fake_slack import FakeSlack
from tests.support.proxy import Proxy
from tests.support.slack_server import certificates


@pytest.fixture(autouse=True)
def _no_proxy_of_the_developers(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def no_roots(fake, monkeypatch, tmp_path):
    """As python.org's Python for macOS is installed."""
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "missing"))


def authority_without_key_usage():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=A company")
    now, day = dt.datetime.now(dt.UTC), dt.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return trustme.CA.from_pem(certificate.public_bytes(pem), secret)


@pytest.fixture
def as_strict_as_python_3_13(monkeypatch):
    """On an older Python too, so that the tests mean the same there."""

    def strict(*arguments, create=ssl.create_default_context, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)


@pytest.fixture
def signed_by_a_company(fake, monkeypatch, as_strict_as_python_3_13):
    """Gives a Slack whose certificate is for that host, from the authority in SSL_CERT_FILE."""
    started = []

    def start(host="127.0.0.1", **validity):
        authority = authority_without_key_usage()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(host, **validity).configure_cert(context)
        authority.cert_pem.write_to_path("company.pem")
        started.append(FakeSlack(tls=context))
        monkeypatch.setenv("SLACK_API_URL", f"{started[-1].url}/api/")
        monkeypatch.setenv("SSL_CERT_FILE", str(Path("company.pem").resolve()))
        return started[-1]

    yield start
    for slack in started:
        slack.close()


@pytest.fixture
def proxy():
    with closing(Proxy()) as started:
        yield started


def test_with_no_roots_of_the_systems_the_public_ones_are_trusted(no_roots):
    assert ssl.create_default_context().get_ca_certs() == []
    assert "ISRG Root X1" in str(tls().get_ca_certs())


def test_a_root_of_certifis_serves_the_socket_and_the_web_api(no_roots, start_bot, monkeypatch):
    monkeypatch.setattr("certifi.where", lambda: certificates()[1].name)
    assert "s #1" in start_bot().command("s 8 10 12").text


def test_an_unknown_authority_is_refused_with_openssls_reason(no_roots, evalbot):
    said = evalbot("doctor", status=1)["message"]
    assert said.count("could not be verified (unable to get local issuer certificate)") == 2


def test_a_companys_authority_needs_no_key_usage(signed_by_a_company, start_bot):
    slack = signed_by_a_company()
    address = f"{slack.url}/api/auth.test"
    with pytest.raises(OSError, match="does not include key usage"):
        urllib.request.urlopen(address, context=ssl.create_default_context())
    start_bot()
    assert "s #1" in slack.command("s 8 10 12").text
    with _wire.opener().open(address) as the_clients:
        assert the_clients.status == 200


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"host": "other.example"}, "IP address mismatch"),
        ({"not_after": dt.datetime(2020, 1, 1, tzinfo=dt.UTC)}, "certificate has expired"),
    ],
)
def test_a_companys_bad_certificate_is_still_refused(signed_by_a_company, evalbot, flaw, reason):
    signed_by_a_company(**flaw)
    assert evalbot("doctor", status=1)["message"].count(reason) == 2


def test_the_socket_speaks_tls_1_3(slack):
    [connection] = slack.until(lambda: list(slack.sockets))
    assert connection.socket.version() == "TLSv1.3"


@pytest.mark.parametrize(
    ("settings", "is_used"),
    [
        ({"HTTPS_PROXY": "http://{}"}, True),
        ({"HTTP_PROXY": "http://{}"}, True),
        ({"https_proxy": "{}"}, True),
        ({"HTTPS_PROXY": "https://{}"}, True),
        ({"HTTPS_PROXY": "http://{}", "NO_PROXY": "example.com,127.0.0.1"}, False),
        ({"HTTPS_PROXY": "http://{}", "https_proxy": ""}, False),
        ({"WSS_PROXY": "http://{}"}, False),
    ],
)
def test_the_socket_calls_replies_and_files_all_go_the_same_way(
    proxy, start_bot, monkeypatch, settings, is_used
):
    for name, value in settings.items():
        monkeypatch.setenv(name, value.format(proxy.address))
    slack = start_bot()
    slack.submit(slack.command("upload s"), files=[("cases.csv", b"id,tp,fp,fn\nq,8,10,12\n")])
    slack.until(lambda: any("s #1" in post.body["text"] for post in slack.posts), 60)
    calls = [name for name, _ in slack.calls]
    assert {"handshake", "auth.test", "files", "response_url"} <= set(calls)
    assert len(proxy.tunnels) == (len(calls) if is_used else 0)


def test_a_proxys_password_is_sent_and_never_shown(fake, proxy, evalbot, monkeypatch):
    proxy.authorization = "Basic " + base64.b64encode(b"ann:right@word").decode()
    monkeypatch.setenv("HTTPS_PROXY", f"http://ann:right%40word@{proxy.address}")
    assert evalbot("doctor")["passed"]
    assert fake.socket_port in proxy.tunnels

    monkeypatch.setenv("HTTPS_PROXY", f"http://ann:mistaken@{proxy.address}")
    said = evalbot("doctor", status=1)["message"]
    assert ("407" in said, "mistaken" in said) == (True, False)
