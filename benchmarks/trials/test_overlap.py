import time
from concurrent.futures import ThreadPoolExecutor

import plainfuse
from plainfuse import Settings


def test_two_runs_and_a_compaction_overlap_and_each_key_appears_once(spark, command, table, tmp_path):
    def run(texts, tables):
        frame = spark.createDataFrame(list(texts.items()), "id string, source string")
        return plainfuse.run(spark, frame, tmp_path / "out", settings=Settings(profile="fast", tables=tables))

    texts = {str(number): f"Go {number}." for number in range(6)}
    with ThreadPoolExecutor() as threads:
        runs = [threads.submit(run, texts, {"chunk_rows": 3}) for _ in range(2)]
        while not (tmp_path / "out/_staging").exists() and not all(each.done() for each in runs):
            time.sleep(0.2)
        code, output, _ = command("maintain", "--output", tmp_path / "out")
    assert sorted(each.result()["rows_processed"] for each in runs) == [0, 6]
    assert (code, output.splitlines()[0]) == (0, "simplifications: 2 files -> 1")
    assert sorted(row["id"] for row in table(tmp_path / "out", "simplifications")) == sorted(texts)
