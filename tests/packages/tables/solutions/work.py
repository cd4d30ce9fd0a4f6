def monthly(sales, prices):
    sales = sales.copy()
    sales["takings"] = sales.sold * prices[sales.shop.astype(str)].to_numpy()
    sales["day"] = sales.day.dt.tz_localize(None).dt.to_period("M")
    return sales.groupby(["shop", "day"], observed=True)[["takings"]].sum(), sales.takings
