"""A course's packages work in a worker, and open nothing else to it."""

import json

import pytest

from grader.catalog.loading import load_course
from grader.errors import InputError


@pytest.mark.slow
def test_pandas_and_scikit_learn(assert_works, course_with):
    statements = """
        import pandas as pd, sklearn
        from sklearn import datasets, ensemble, linear_model, model_selection, pipeline, preprocessing
        sales = pd.read_csv("data/sales.csv").merge(pd.DataFrame({"shop": ["a", "b"], "price": [10, 20]}))
        assert sales.groupby("shop").sold.sum().to_dict() == {"a": 5, "b": 2}
        days = pd.to_datetime(sales.day, utc=True).dt.tz_convert("Europe/Paris")
        assert sorted(days.dt.hour) == [1, 1, 2]
        assert "price" in str(sales.describe())
        X, y = datasets.load_iris(return_X_y=True, as_frame=True)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
        assert model_selection.cross_val_score(model, X, y, cv=2, n_jobs=-1).mean() > 0.9
        ensemble.RandomForestClassifier(3, n_jobs=2).fit(X, y)
        ensemble.HistGradientBoostingClassifier(max_iter=2).fit(X, y)
        sklearn.cluster.KMeans(3, n_init=1).fit(X)
        sklearn.neighbors.KNeighborsClassifier(algorithm="brute").fit(X, y).predict(X)
    """
    # Importing these takes more memory than this.
    assert_works(course_with(["pandas", "scikit-learn"]), statements, "--timeout", "2", "--memory", "128")


def test_importing_scipy_costs_no_time_and_a_folder_of_its_name_does_not_hide_it(judge, write, tmp_path):
    write("import scipy as sp\ndef gd_step(W, dW, lr):\n    sp.stats\n    return W - lr * dW", "scipy/work.py")
    assert judge(tmp_path, "gd_step", seconds=0.2).status == "passed"


@pytest.fixture
def site(tmp_path):
    """Lays out distributions as pip does, in a folder that is closed to other users."""
    distributions = {
        "Uni_Tools": (
            ["Uni.Base (>=1)", 'uni-plots; extra == "plots"', 'uni-secret; python_version < "3"', "gradlings"],
            {"uni/tools/__init__.py": "import uni_base", "uni/tools/table.txt": "7"},
        ),
        "uni_base": ([], {"uni_base.py": ""}),
        "uni_plots": ([], {"uni/plots.py": ""}),
        "uni_secret": ([], {"uni/secret/__init__.py": ""}),
        "broken": (["absent"], {"broken.py": "import absent"}),
    }
    folder = tmp_path / "site-packages"
    for name, (needs, files) in distributions.items():
        lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1.5", *(f"Requires-Dist: {n}" for n in needs)]
        files[f"{name}-1.5.dist-info/METADATA"] = "\n".join(lines)
        files[f"{name}-1.5.dist-info/RECORD"] = "".join(f"{file},,\n" for file in files)
        for file, text in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
    return folder


def test_a_namespace_package_with_extras_markers_data_and_metadata(assert_works, course_with, site):
    statements = """
        import importlib.metadata, pathlib
        importlib.invalidate_caches()
        from uni import plots, tools
        assert pathlib.Path(tools.__file__).resolve().with_name("table.txt").read_text() == "7"
        assert importlib.metadata.version("uni-tools") == "1.5"
    """
    course = course_with([], 'packages = ["uni-tools[plots]>=1"]')
    assert_works(course, statements, private=[site / "uni/secret/__init__.py"], env={"PYTHONPATH": str(site)})


def test_a_package_that_does_not_import_is_the_graders_fault(grade, course_with, site):
    course = course_with(["broken"])
    done = grade("run", course / "solutions", "--course", course, "--format", "json", env={"PYTHONPATH": str(site)})
    (result,) = json.loads(done.stdout)["exercises"]
    assert (done.returncode, result["status"]) == (3, "grader_error")
    assert "No module named 'absent'" in result["summary"]


@pytest.mark.parametrize(
    ("packages", "words"),
    [
        (["pandaz"], "pandaz is not installed"),
        (["pandas<1"], "pandas<1 is asked for"),
        (["../mine"], "is not installed"),
        ("pandas", "give a list"),
        ([3], "give a list"),
        *(([name], "holds the answers") for name in ("gradlings", "grader.courses", "solutions", "course")),
    ],
)
def test_a_bad_package_is_an_error_when_the_course_loads(course_with, monkeypatch, packages, words):
    course = course_with(packages)
    monkeypatch.syspath_prepend(course)
    with pytest.raises(InputError, match=f"course.py, packages: .*{words}"):
        load_course(str(course))


def test_students_are_told_of_the_packages_and_get_them(grade, course_with, site, tmp_path):
    course = course_with(["uni.tools", "yaml", "json", 'absent; python_version < "3"'])
    done = grade("handout", "--course", course, "--output", "out", env={"PYTHONPATH": str(site)})
    assert done.returncode == 0, done.stderr
    assert "['pyyaml', 'uni-tools']" in (tmp_path / "out" / "install.py").read_text().replace('"', "'")
    for name in ("work.py", "README.md"):
        assert (
            "You may import the standard library and: numpy, uni.tools, yaml" in (tmp_path / "out" / name).read_text()
        )


@pytest.mark.slow
def test_tables_and_series_as_inputs_and_results(try_course):
    report = try_course("tables", ".sum()", ".mean()")
    assert "The takings are averaged." in report
    assert 'totals["takings"][0] is ' in report
