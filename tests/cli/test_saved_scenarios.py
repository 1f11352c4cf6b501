"""A scenario as editors and word processors leave it gives the clean file's figures, or names the cause."""

import os
from pathlib import Path

import pytest
from conftest import as_json, call, write

CLEAN = """title = "Café"
[inputs]
a = "1.5 to 4"
b = "-11 390"
c = -2
[outputs]
y = "a * b - c"
"""
QUICK = ("--samples", "20k")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("1.5 to 4", "1.5\u20134").encode(),
        CLEAN.replace("1.5 to 4", "1.5\xa0to\xa04").replace("11 390", "11\u202f390").encode(),
        CLEAN.replace("* b -", "\xd7 b \u2212").replace('"-', '"\u2212').encode(),
    ],
)
def test_it_reads_the_same(content):
    Path("données 日本.toml").write_bytes(content)
    found = as_json("run", "données 日本.toml", *QUICK, "-o", "résultat.h5")
    assert found["outputs"] == as_json("run", write(CLEAN), *QUICK)["outputs"]
    assert as_json("show", "résultat.h5")["title"] == "Café"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"1.5 to 4"', "\u201c1.5 to 4\u201d", 3, "curly quotes"),
        ("c = ", "c\xa0= ", 5, "special spaces"),
        ("-2", "\u22122", 5, "dashes"),
        ("-2", "\u20132", 5, "dashes"),
        ("-2", "-2,5", 5, "decimals take a point"),
        ("1.5", "1,5", 3, "decimal comma"),
        ("b - c", "b \u2013 c", 7, "dash"),
    ],
)
def test_it_is_refused_by_line_and_cause(old, new, line, cause):
    error = call("run", write(CLEAN.replace(old, new)), status=2).stderr
    assert f"scenario.toml:{line}:" in error
    assert cause in error


def test_a_decimal_comma_locale_changes_nothing(tmp_path):
    source = Path("/usr/share/i18n/locales/de_DE")
    if not source.exists():
        pytest.skip("it needs the locales package")
    assert os.system(f"localedef -i {source} -f ISO-8859-1 '{tmp_path}/de_DE'") == 0
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert call("run", write(CLEAN), *QUICK, env=german).stdout == call("run", "scenario.toml", *QUICK).stdout
