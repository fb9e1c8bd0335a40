camrail_test(timecode SOURCES ltc_test.cpp mtc_test.cpp pacer_test.cpp wav_test.cpp
  LIBRARIES camrail::timecode PkgConfig::LTC PkgConfig::SNDFILE)
camrail_python_test(timecode command_test.py)
