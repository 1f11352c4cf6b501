"""What goes into a paper or a model card."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import giveortake
import pypdf
import pytest
from conftest import ROOT, as_json, call, write
from huggingface_hub import ModelCard

# 12 MWh x 1.25 x 400 g/kWh is 6 t.
EXACT = """
title = {title}
extends = ["measured", "gpu/a100", "grid/germany"]
[inputs]
it_energy = {{ value = "12 MWh", source = {title} }}
gpu_hours = 20000
gpus = 64
pue = {{ value = 1.25, basis = "reported", source = "The site's report" }}
intensity = "lognormal(median=400, gsd=1.2)"
price = 2
"""
HOSTILE = r"50% of R&D_x \input{secret} #1 $5 ^~ [a] <b> --- end: 'q'"


def scenario(title="Model X"):
    return write(EXACT.format(title=json.dumps(title, ensure_ascii=False)))


def compiled(latex):
    """The text of the PDF."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    write("LEAKED", "secret.tex")
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    write(f"{preamble}\n{latex}\\end{{document}}\n", "paper.tex")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper"], capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Overfull \\vbox" not in done.stdout
    return " ".join(page.extract_text() for page in pypdf.PdfReader("paper.pdf").pages)


def test_a_statement_has_what_a_venue_asks_for():
    said = call("run", scenario(), "--seed", "7", "--statement", "-o", "r.h5").stdout
    assert said == call("show", "r.h5", "--statement").stdout == giveortake.load("r.h5").statement()
    # 6 t times 1.2 to the power of -1.645 and of 1.645.
    for words in (
        "Model X's final training run took 20,000 GPU-hours on 64 x NVIDIA A100 SXM, in Germany.",
        "15 megawatt-hours of electricity,",
        "6 tonnes of CO2e (90% interval 4.4 to 8.1 tonnes)",
        "$40,000",
        "leaves out earlier experiments",
        "location-based",
        "data-centre overhead (PUE), 1.25 (The site's report)",
        "carbon intensity of the grid, lognormal(median=400, gsd=1.2) g/kWh (no source is given)",
        f"{call('--version').stdout.strip()} with seed 7.",
    ):
        assert words in said
    assert (
        "metered IT energy (before PUE), 12,000 kWh (Model X)"
        in said.split("We take as reported")[1].split("We assume")[0]
    )


def test_any_one_run_has_a_statement_and_nothing_else_does():
    assert "estimated by" in call("run", "gpt-4", "--statement").stdout
    assert "(90% interval" in call("run", ROOT / "examples" / "mass-calibration.toml", "--statement").stdout
    assert (
        "needs an output 'emissions'"
        in call("run", ROOT / "examples" / "mass-calibration.toml", "--model-card", status=2).stderr
    )
    call("compare", "gpt-3", "bloom", "-o", "c.h5")
    assert "one whole run" in call("show", "c.h5", "--statement", status=2).stderr
    released = ROOT / "tests" / "released" / "format-1" / "tolerance.h5"
    assert "Monte Carlo samples" in call("show", released, "--statement").stdout


def test_a_what_if_says_so_first():
    arguments = ("run", "deepseek-v3", "--with", "grid/france", "--samples", "50k")
    assert call(*arguments, "--statement").stdout.startswith("This is a what-if, which changes the carbon")
    assert "a what-if" in ModelCard(call(*arguments, "--model-card").stdout).data["co2_eq_emissions"]["source"]


def test_a_metered_figure_is_reported_and_its_run_has_a_name():
    result = as_json("run", "boundary/metered-gpus", "--set", "gpu_energy=131")
    assert result["inputs"]["gpu_energy"]["basis"] == "reported"
    assert result["sentence"].startswith("This model's final training run")


def test_text_stays_text_in_latex():
    call("run", scenario(HOSTILE), "-o", "r.h5")
    for form in ([], ["--statement"], ["--methods"]):
        text = re.sub(r"\s", "", compiled(call("show", "r.h5", "--latex", *form).stdout))
        # LaTeX draws an underscore as a rule, which is no character of the PDF.
        assert "50%ofR&Dx\\input{secret}#1$5" in text and "[a]<b>---end:" in text
        assert "LEAKED" not in text
    assert "R\\&D\\_" in giveortake.load("r.h5").latex()


def test_any_character_and_any_answer_compiles():
    every = "".join(map(chr, [*range(0x20, 0x250), *range(0x2000, 0x2130), 0x4E2D, 0x1F600]))
    rows = write("name,gpu_hours\n" + "".join(f"[{n}]*,{n + 1}\n" for n in range(100)), "runs.csv")
    commands = [
        ("run", write(f"title = {json.dumps(every, ensure_ascii=False).replace(chr(127), '')}\n[outputs]\nx = 1")),
        ("run", "llama-3.1-405b", "--with", "ownership", "--with", "footprint"),
        ("check", "deepseek-v3", "$5.6M"),
        ("compare", "gpt-3", "bloom"),
        ("batch", "training", rows),
        ("total", "training", rows, "--of", "cost"),
    ]
    text = compiled("\n".join(call(*command, "--samples", "8k", "--latex").stdout for command in commands))
    assert "[U+4E2D]" in text and "[99]*" in text


@pytest.mark.parametrize(("energy", "grams"), [("12 MWh", 6e6), ("0.000012 Wh", 6e-6)])
def test_hugging_face_reads_the_card(energy, grams):
    call("run", scenario(HOSTILE + '"\n---\nx: y'), "--set", f"it_energy={energy}", "-o", "r.h5")
    printed = call("show", "r.h5", "--model-card").stdout
    card = ModelCard(printed)
    assert list(card.data.to_dict()) == ["co2_eq_emissions"]
    stated = card.data["co2_eq_emissions"]
    assert stated["emissions"] == pytest.approx(grams, rel=2e-3)
    assert (stated["geographical_location"], stated["hardware_used"]) == ("Germany", "64 x NVIDIA A100 SXM")
    assert HOSTILE in stated["source"] and "90% interval" in stated["source"]
    assert "Environmental impact" in card.text and giveortake.load("r.h5").model_card() == printed


def test_a_chart_is_saved_as_pdf_or_says_what_that_needs(monkeypatch):
    result = giveortake.run("deepseek-v3", samples=50_000)
    result.save("r.h5")
    result.plot("cost").save("python.pdf")
    call("plot", "r.h5", "--of", "cost", "-o", "command.pdf")
    for name in ("python.pdf", "command.pdf"):
        (page,) = pypdf.PdfReader(name).pages
        assert "DeepSeek-V3" in page.extract_text() and not page.images
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(giveortake.InputError, match=r"giveortake\[charts\]"):
        result.plot("cost").save("other.pdf")
    assert not Path("other.pdf").exists()
