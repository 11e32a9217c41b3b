import pytest

from plainfuse import InputError, Settings
from plainfuse.commands.cli import build_parser, main
from plainfuse.commands.options import settings_from
from plainfuse.commands.submit import split_arguments


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"profil": "fast"}, "did you mean 'profile'"),
        ({"fusion": {"path": 3}}, "did you mean 'fusion.paths'"),
        ({"paths": 3}, "did you mean 'fusion.paths'"),
        ({"simplicity": 1.5}, "simplicity cannot be 1.5"),
        ({"simplicity": "0.125"}, "2 decimal places"),
        ({"fusion": {"paths": 0}}, "fusion.paths cannot be 0"),
    ],
)
def test_a_wrong_setting_is_named(values, message):
    with pytest.raises(InputError, match=message):
        Settings(**values)


def test_flags_beat_set_and_set_beats_the_file(tmp_path):
    (tmp_path / "c.toml").write_text('profile = "best"\n[fusion]\npaths = 5\nsteps = 7')
    flags = f"simplify --input a --output b --config {tmp_path}/c.toml --set fusion.paths=9 --profile fast"
    settings = settings_from(build_parser().parse_args([*flags.split(), "--simplicity", "1", "--simplicity", ".2"]))
    assert (settings.profile, settings.fusion.paths, settings.fusion.steps) == ("fast", 9, 7)
    assert settings.levels == ["0.20", "1.00"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simplfy", "invalid choice"),
        ("simplify --input a", "--output"),
        ("simplify --input a --output b --set fusion.pths=3", "did you mean 'fusion.paths'"),
        ("simplify --input a --output b --column source", "NAME=VALUE"),
        ("simplify --input a --output b --encoding klingon", "unknown --encoding"),
        ("simplify --input a --output b --config nowhere.toml", "nowhere.toml"),
    ],
)
def test_bad_usage_exits_2_with_one_line(arguments, message, capsys):
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_spark_options_end_at_the_job_even_if_a_value_is_a_jobs_name():
    arguments = ["--name", "simplify", "--verbose", "--conf=a=b", "evaluate", "--input", "x"]
    assert split_arguments(arguments) == ([("--name", "simplify"), ("--verbose",), ("--conf", "a=b")], arguments[4:])
