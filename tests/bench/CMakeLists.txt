camrail_benchmark(rail SOURCES rail_bench.cpp LIBRARIES camrail::rail)
camrail_benchmark(clock SOURCES clock_bench.cpp LIBRARIES camrail::client camrail_test_support)
camrail_benchmark(import SOURCES import_bench.cpp LIBRARIES camrail::import camrail_test_support fmt::fmt)
