export const BENCHMARK_TEMPLATES: Record<string, string> = {
  "SQL parameter sweep": `name = "Bulk insert"
kind = "sql"
setup = "create table t (n int primary key)"
before = "truncate t"
run = "insert into t select generate_series(1, {{rows}})"

[params]
rows = [1000, 10000, 100000]
`,
  "Setting variant": `name = "Sort"
kind = "sql"
setup = "create table t as select md5(n::text) from generate_series(1, 200000) n"
run = "select count(*) from (select * from t order by md5 offset 0) sorted"
repeat = 3

[variants.in-memory]
settings = { work_mem = "256MB" }
`,
  "Buffers and plans": `name = "Index scan"
kind = "sql"
database = "regression"
run = "select count(*) from tenk1 where thousand in (1, 2, 3)"
metrics = ["buffers"]
`,
  "Cold cache": `name = "Scan from disk"
kind = "sql"
cache = "cold"
setup = """
create table t as select n, repeat('x', 200) as filler from generate_series(1, 500000) n;
vacuum analyze t;
"""
run = "select sum(n) from t"

[settings]
shared_buffers = "16MB"
`,
  pgbench: `name = "Lookups"
kind = "pgbench"

[params]
clients = [1, 2, 4]

[pgbench]
init = "-s 10"
builtin = "select-only"
clients = "{{clients}}"
protocol = "prepared"
seconds = 5
`,
  "Shell command": `name = "Start-up"
kind = "command"
run = "./program --version"
metrics = ["time", "peak-memory"]
`,
};
