from pathlib import Path

import pandas as pd

from grader.authoring import Chapter, Check, Course, Exercise, KeepsArguments, Mistake


def monthly(sales, prices, *, how="sum"):
    takings = sales.sold * sales.shop.astype(str).map(prices)
    months = sales.day.dt.tz_localize(None).dt.to_period("M")
    return takings.groupby([sales.shop, months], observed=True).agg(how).to_frame("takings"), takings


def ledgers(rng):
    for rows in (9, 14):
        days = pd.Timestamp("2024-01-01", tz="Europe/Paris") + pd.to_timedelta(rng.integers(60, size=rows), unit="D")
        shops = pd.Categorical(rng.choice(["a", "b"], rows))
        sales = pd.DataFrame({"shop": shops, "day": days, "sold": rng.integers(1, 9, rows), "note": "none"})
        yield sales, pd.Series(rng.uniform(1, 5, 2), ["a", "b"])


MONTHLY = Exercise(
    id="monthly",
    reference=monthly,
    takes={"sales": "", "prices": ""},
    returns=["totals", "takings"],
    checks=[Check("values", 9, ledgers), KeepsArguments(1)],
    model=monthly,
    mistakes=[Mistake("mean_for_sum", "The takings are averaged.", {"how": "mean"})],
)
CHAPTERS = [Chapter("work.py", "Work", [MONTHLY])]
COURSE = Course(name="tables", folder=Path(__file__).parent, chapters=CHAPTERS, packages=["pandas"])
