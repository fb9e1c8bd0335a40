camrail_benchmark(rail SOURCES rail_bench.cpp LIBRARIES camrail::rail)
