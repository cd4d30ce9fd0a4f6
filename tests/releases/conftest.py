collect_ignore_glob = ["[0-9]*", "given"]
