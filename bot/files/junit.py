"""JUnit's XML, which most test runners write: a row for each test. Other XML is refused."""

import re
from xml.etree import ElementTree

import polars as pl

from bot.files.content import Table, one_block
from bot.files.source import Source
from bot.translation import say


def read(source: Source, head: bytes) -> Table | None:
    if not re.match(rb"\s*<(?:\?xml|testsuites?\b)", head):
        return None
    try:
        with source.open() as file:
            tests = list(ElementTree.parse(file).iter("testcase"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise source.refusal(say("This is not valid XML: {cause}.", cause=str(error))) from None
    if not tests:
        raise source.refusal(
            say("This is XML, and holds no JUnit test cases. Send a table, such as CSV or JSON.")
        )
    ids = [".".join(filter(None, (each.get("classname"), each.get("name")))) for each in tests]
    blocks = one_block([pl.Series(ids), pl.Series(map(_passed, tests))])
    remark = say("Read as JUnit's XML. An error is a failure, and a skipped test is blank.")
    return Table(["id", "passed"], blocks, remarks=(remark,))


def _passed(test: ElementTree.Element) -> str:
    outcomes = {each.tag for each in test}
    if outcomes & {"failure", "error"}:
        return "false"
    return "" if "skipped" in outcomes else "true"
