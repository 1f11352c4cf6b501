"""Runs the manual's commands. In a console block, the output shown must be real; a line of dots skips some."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, call, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def on_any_processor(text):
    return " ".join(re.sub(r"CPU\s\(\w+\)", "CPU", text).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_tells_the_truth(page):
    text = page.read_text()
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        lines = block.splitlines()
        if kind == "toml":
            call("run", write(block), "--samples", "20k")
        if kind == "python":
            Path("results").mkdir(exist_ok=True)
            call("run", "deepseek-v3", "-o", "results/deepseek-v3.h5")  # as `make run` does
            exec(block, {})
        if kind == "sh":
            for line in lines:
                if line.startswith("giveortake ") and " serve" not in line:
                    call(*shlex.split(line, comments=True)[1:])
        if kind == "console":
            printed = on_any_processor(call(*shlex.split(lines[0])[2:]).stdout)
            for shown in re.split(r"^\.\.\.$", "\n".join(lines[1:]), flags=re.MULTILINE):
                assert on_any_processor(shown) in printed

    prose = re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
