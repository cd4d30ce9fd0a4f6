"""Each kind of worked problem in this chapter has a module here, named for it."""
