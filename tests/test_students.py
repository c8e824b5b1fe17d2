"""What students get: the bundle, and a lesson in real JupyterLab."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect
from support import (
    FILE,
    MODEL,
    NAME,
    REPOSITORY,
    as_file,
    assert_no_secrets,
    cells,
    jupyter_lab,
    path_of,
    run,
)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dispensa")
    run(REPOSITORY, "docente", "dispensa", "-o", folder / "d.zip")
    with zipfile.ZipFile(folder / "d.zip") as archive:
        archive.extractall(folder)
    return folder / "corso-regressione"


def test_the_bundle_holds_no_solution_hidden_test_or_reference(bundle):
    assert {path.name for path in bundle.iterdir() if path.is_dir()} == {"corso", "lezioni"}
    kit = "\n".join(path.read_text() for path in bundle.rglob("*.py"))
    assert not re.search(r"^\s*(from|import) (regressione|docente)", kit, re.M)
    for name in REPOSITORY.lesson_names():
        assert_no_secrets(name, next(bundle.glob(f"lezioni/*/{name}.ipynb")).read_text())
        for answer in REPOSITORY.lesson(name).model_answers.values():
            for defined in re.findall(r"^(?:def|class) \w+[(:]", answer, re.M):
                assert defined not in kit


def test_chosen_lessons_come_from_the_masters(course):
    path_of(course, "release", NAME).write_bytes(as_file(cells()))
    run(course, "docente", "dispensa", "4", "-o", "d.zip")
    with zipfile.ZipFile(course.root / "d.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(FILE))
        assert_no_secrets(NAME, archive.read(name))


def test_verifica_gives_marks_and_advice_from_any_folder(tmp_path):
    flipped = MODEL["passo-newton"].replace("w - np", "w + np")
    (tmp_path / "mio.ipynb").write_bytes(as_file(cells(passo_newton=flipped)))
    said = run(tmp_path, "docente", "verifica", "mio.ipynb")
    assert "22/26" in said and "segno" in said
    assert [path.name for path in tmp_path.iterdir()] == ["mio.ipynb"]


def test_a_wrong_then_a_right_answer_in_jupyterlab(bundle, page, tmp_path):
    settings = json.loads((bundle / "italiano.json").read_text())
    # Every cell is in the page, so that the test can find it.
    settings["@jupyterlab/notebook-extension:tracker"] = {"windowingMode": "none"}
    (tmp_path / "overrides.json").write_text(json.dumps(settings))
    (path,) = bundle.rglob(FILE)
    expect.set_options(timeout=30_000)

    def cell(text):
        return page.locator(".jp-CodeCell", has_text=text).first

    def output(text):
        return cell(text).locator(".jp-OutputArea")

    def execute(text, typed=None):
        cell(text).scroll_into_view_if_needed()
        cell(text).locator(".cm-content").click()
        if typed:
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(typed)
        page.keyboard.press("Control+Enter")

    with jupyter_lab(bundle, f"--LabApp.app_settings_dir={tmp_path}") as address:
        page.goto(f"{address}/lab/tree/{path.relative_to(bundle)}?token=prova")
        expect(page.get_by_role("menuitem", name="Modifica")).to_be_visible()
        expect(page.get_by_role("button", name="(ipykernel) | Idle")).to_be_visible()
        expect(page.get_by_text("Modalità: Comando")).to_be_visible()
        expect(page.locator("mjx-container").first).to_be_visible()
        page.locator("summary", has_text="Suggerimento").first.click()
        expect(page.locator("details[open]").locator("p").first).to_be_visible()
        execute("def passo_newton", MODEL["passo-newton"].replace("w - np", "w + np"))
        execute("def dimezza", "def dimezza(f, w, d)")
        page.get_by_role("menuitem", name="Esegui").click()
        page.locator("[data-command='runmenu:run-all']").click()
        expect(output("lezione.riepilogo")).to_contain_text("Non superato: Esercizio 1.")
        expect(output('controlla("passo-newton")')).to_contain_text("ha il segno rovesciato")

        for typed, said in [
            (MODEL["passo-newton"].replace("X @ w", "X @ pesi"), "np.exp(-X @ pesi)"),
            (MODEL["passo-newton"], "✓ Superato: un passo da w = 0"),
        ]:
            execute("def passo_newton", typed)
            execute('controlla("passo-newton")')
            expect(output('controlla("passo-newton")')).to_contain_text(said)

        # Playwright lets requests through only while it is the one waiting.
        with page.expect_response(lambda r: r.request.method == "PUT" and FILE in r.url):
            page.keyboard.press("Control+s")
        assert "un passo da w = 0" in path.read_text()
        page.reload()
        slider = page.locator(".cursore").first
        before = slider.locator("img:visible").get_attribute("src")
        slider.locator("input").press("ArrowRight")
        expect(slider.locator("img:visible")).not_to_have_attribute("src", before)
    assert page.locator("mjx-merror").count() == 0


def test_a_notebook_solved_where_it_lies(course):
    path_of(course, "release", NAME).write_bytes(as_file(cells()))
    said = run(course, "docente", "verifica", path_of(course, "release", NAME))
    assert "26/26" in said and "alcuna risposta" not in said
