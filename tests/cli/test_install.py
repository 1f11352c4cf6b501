import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT


def output_of(*command):
    return subprocess.check_output(command, text=True)


def test_an_installed_prefix_runs_and_serves_a_cpp_program():
    output_of("cmake", "--install", ROOT / "build", "--prefix", "prefix")
    assert "$5.576M" in output_of("prefix/bin/giveortake", "run", "deepseek-v3", "-o", "out.h5")
    output_of(
        "cmake", "-S", ROOT / "examples" / "cpp", "-B", "b", f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}"
    )
    output_of("cmake", "--build", "b")
    low, _, high, unit = output_of("b/consumer").split()
    assert [float(low), float(high)] == pytest.approx([2 * 2.788e6, 3 * 2.788e6], rel=0.001)
    assert unit == "USD"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rob", "robustness"),
        ("run --tol", "--tolerance"),
        ("run llama-3.1-4", "llama-3.1-405b"),
        ("run gpt-3 --with gpu/h8", "gpu/h800"),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""source <('{PROGRAM}' completion bash)
COMP_WORDS=(giveortake {typed}); COMP_CWORD={len(typed.split())}; _giveortake; echo "${{COMPREPLY[@]}}" """
    assert output_of("bash", "-c", script).split() == [offered]
