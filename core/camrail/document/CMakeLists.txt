camrail_library(document
  SOURCES bundle.cpp fields.cpp framing.cpp json_builder.cpp json_scalar.cpp json_text.cpp json_words.cpp
          json_writer.cpp names.cpp rail_spec.cpp refusal.cpp schema.gen.cpp sequence_spec.cpp values.cpp
  PUBLIC camrail::playback
  PRIVATE Boost::headers FastFloat::fast_float fmt::fmt-header-only nlohmann_json::nlohmann_json protozero::protozero)
