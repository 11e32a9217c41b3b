"""Input and output on a SeaweedFS server's S3 interface."""

import json
import subprocess
import time
from pathlib import Path

import pyspark
from deltalake import DeltaTable
from pyarrow import fs

from benchmarks.trials.harness import EXAMPLE, ROOT, confs, example_results, free_port, server
from plainfuse import Settings

KEY = "trial"


def main(data: Path, scratch: Path) -> None:
    identity = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": KEY}], "actions": ["Admin"]}
    (scratch / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    weed = ["weed", "server", f"-dir={scratch}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-volume.max=100"]
    weed += [f"-s3.config={scratch}/s3.json", "-master.volumeSizeLimitMB=64", *(f"-{k}={v}" for k, v in ports.items())]
    weed += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    (client,) = (Path(pyspark.__file__).parent / "jars").glob("hadoop-client-api-*.jar")
    s3a = {"endpoint": endpoint, "endpoint.region": "us-east-1", "path.style.access": "true"}
    s3a |= {"access.key": KEY, "secret.key": KEY}
    s3a["aws.credentials.provider"] = "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"
    submit = [ROOT / "spark-submit.sh", "--packages", f"org.apache.hadoop:hadoop-aws:{client.stem.rpartition('-')[2]}"]
    submit += confs({f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()})
    with server(weed, ports["s3.port"], cwd=scratch):
        time.sleep(5)  # for its volume server to register
        store = fs.S3FileSystem(
            access_key=KEY, secret_key=KEY, region="us-east-1", endpoint_override=endpoint, allow_bucket_creation=True
        )
        store.create_dir("trial")
        with store.open_output_stream("trial/notices.csv") as file:
            file.write(EXAMPLE.read_bytes())
        job = ["simplify", "--input", "s3a://trial/notices.csv", "--output", "s3a://trial/out", "--profile", "fast"]
        for command in (job, job, ["maintain", "--output", "s3a://trial/out"]):
            subprocess.run([*submit, *command], cwd=scratch, check=True, stderr=subprocess.DEVNULL)
        options = {"access_key_id": KEY, "secret_access_key": KEY, "region": "us-east-1", "endpoint": endpoint}
        table = DeltaTable("s3://trial/out/simplifications", storage_options=options | {"allow_http": "true"})
        stored = table.to_pandas().set_index("id")["simplification"].to_dict()
    assert stored == example_results(Settings(profile="fast")), stored
    print("The results on S3 are right.")
