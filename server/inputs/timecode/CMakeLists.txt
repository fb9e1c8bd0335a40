camrail_library(timecode
  SOURCES
    alsa_devices.cpp
    arrival_line.cpp
    edge_finder.cpp
    file_source.cpp
    label.cpp
    ltc_decoder.cpp
    ltc_rate.cpp
    ltc_signal.cpp
    mtc_decoder.cpp
    mtc_signal.cpp
    pacer.cpp
    signal_reader.cpp
    wav_stream.cpp
  PUBLIC camrail::time Threads::Threads
  PRIVATE fmt::fmt PkgConfig::ALSA PkgConfig::LTC PkgConfig::SNDFILE)
