camrail_test(service
  SOURCES amendments_test.cpp calls_test.cpp costs_test.cpp editing_test.cpp history_test.cpp house_test.cpp
          limits_test.cpp markers_test.cpp model_test.cpp outputs_test.cpp playbacks_test.cpp put_all_test.cpp
          restart_test.cpp subscriptions_test.cpp takes_test.cpp write_races_test.cpp
  LIBRARIES camrail::outputs camrail_test_heap camrail_test_support)
