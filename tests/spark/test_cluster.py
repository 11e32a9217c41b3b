from pathlib import Path

import pytest

from plainfuse import Settings
from plainfuse.spark.deploy import submission

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("conf", ["standalone", "yarn", "kubernetes"])
def test_a_cluster_is_sent_the_environment_beside_the_users_own_archives(conf, monkeypatch):
    monkeypatch.setattr(submission, "environment_archive", lambda: "e.tar")
    master = [] if conf == "yarn" else [("--master", "spark://127.0.0.1:1")]
    options = [("--properties-file", str(ROOT / f"conf/{conf}.conf")), ("--archives", "mine.zip"), *master]
    command = submission.submit_command(options, Settings(profile="fast"))
    assert command[command.index("--archives") + 1].endswith("#models,e.tar#environment,mine.zip")
    assert "spark.executorEnv.PYTHONPATH=environment" in command
    assert not any(part.startswith("spark.master") for part in command)
