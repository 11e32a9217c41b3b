"""Tasks out to a real Turkle server, filled in through Chromium, and the answers back into the tables."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from deltalake import DeltaTable
from playwright.sync_api import Page, sync_playwright

from benchmarks.trials.harness import free_port, server, write_csv
from plainfuse.commands.cli import main as plainfuse

TEXTS = ['R&D says "x < 5" ${y} 😀', "=1+1", "Staff utilise ${source} <b>tools</b> & ${text} daily."]
SITE = """
from pathlib import Path

SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL, USE_TZ = "trial", True, "urls", "/static/", True
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(__file__).with_name("db")}}
TURKLE_AUTO_ACCEPT_DEFAULT = False
DEFAULT_AUTO_FIELD, X_FRAME_OPTIONS = "django.db.models.AutoField", "SAMEORIGIN"
CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
INSTALLED_APPS = ["turkle", *(f"django.contrib.{app}" for app in CONTRIB), "guardian", "djaa_list_filter2"]
INSTALLED_APPS += ["rest_framework", "rest_framework.authtoken"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend", "guardian.backends.ObjectPermissionBackend"]
CONTEXT = ["django.template", "django.contrib.auth", "django.contrib.messages"]
CONTEXT = [f"{app}.context_processors.{name}" for app, name in zip(CONTEXT, ("request", "auth", "messages"))]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": CONTEXT},
    }
]
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("turkle.api.urls")),
    path("", include("django.contrib.auth.urls")),
    path("", include("turkle.urls")),
]
"""


def round_trip(page: Page, folder: Path, kind: str, output: Path) -> list[str]:
    """Upload, answer every task, download and import. Returns the sources that the browser showed."""

    def created(what: str, **fields: object) -> int:
        token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
        reply = page.request.post(f"/api/{what}/", data={"name": kind, **fields}, headers={"X-CSRFToken": token})
        if not reply.ok:
            raise RuntimeError(reply.text())
        return reply.json()["id"]

    template, tasks = ((folder / f"{kind}.{ending}").read_text() for ending in ("html", "csv"))
    project = created("projects", html_template=template, filename=f"{kind}.html")
    batch, shown = created("batches", project=project, csv_text=tasks, filename=f"{kind}.csv"), []
    for _ in tasks.splitlines()[1:]:
        page.goto(f"/batch/{batch}/accept_next_task/")
        task = page.frame_locator("iframe")
        shown.append(task.locator("#source").text_content())
        if kind == "rewrite":
            task.locator("textarea").fill(shown[-1].replace("utilise", "use"))
        else:
            task.get_by_label("Most of it").check()
            task.get_by_label("A little harder").check()
        with page.expect_navigation():
            task.locator("[type=submit]").click()
    (folder / "results.csv").write_bytes(page.request.get(f"/admin/turkle/batch/{batch}/download/").body())
    for _ in range(2):
        plainfuse(["crowd-import", "--input", f"{folder}/results.csv", "--output", str(output)])
    return shown


def main(data: Path, scratch: Path) -> None:
    (scratch / "trial.py").write_text(SITE)
    (scratch / "urls.py").write_text(URLS)
    write_csv(scratch / "in.csv", TEXTS)
    django = [os.environ.get("TURKLE_PYTHON", sys.executable), "-m", "django"]
    port, output = free_port(), scratch / "out"
    site = {
        "cwd": scratch,
        "env": os.environ | {"DJANGO_SETTINGS_MODULE": "trial", "DJANGO_SUPERUSER_PASSWORD": "trial"},
    }
    subprocess.run([*django, "migrate", "--verbosity=0"], check=True, **site)
    subprocess.run(
        [*django, "createsuperuser", "--noinput", "--username=writer", "--email=writer@example.org"], check=True, **site
    )
    tables = ["--input", f"{scratch}/in.csv", "--output", str(output)]
    with server([*django, "runserver", "--noreload", f"127.0.0.1:{port}"], port, **site), sync_playwright() as browsers:
        page = browsers.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            base_url=f"http://127.0.0.1:{port}"
        )
        page.goto("/admin/login/?next=/")
        page.fill("[name=username]", "writer")
        page.fill("[name=password]", "trial")
        page.click("[type=submit]")
        plainfuse(["crowd-export", "--task", "rewrite", *tables, "--to", f"{scratch}/files"])
        shown = round_trip(page, scratch / "files", "rewrite", output)
        plainfuse(["simplify", *tables, "--profile", "thesis"])
        plainfuse(["crowd-export", "--task", "rate", *tables, "--to", f"{scratch}/files"])
        round_trip(page, scratch / "files", "rate", output)
    rewrites, ratings = (DeltaTable(output / name).to_pyarrow_table().to_pylist() for name in ("rewrites", "ratings"))
    assert shown == TEXTS, shown
    returned = sorted(row["text"] for row in rewrites)
    assert returned == sorted(text.replace("utilise", "use") for text in TEXTS), returned
    print("Turkle showed each text as it is. It returned each unchanged, and once.")
    print("Ratings:", [(row["text"], row["rater"], row["adequacy"], row["simplicity"]) for row in ratings])
