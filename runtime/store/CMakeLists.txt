find_package(nlohmann_json 3.11 REQUIRED)

add_library(apollo-store STATIC
  csv_numbers.cpp
  csv_reader.cpp
  csv_text.cpp
  error.cpp
  file_lock.cpp
  history_file.cpp
  history_store.cpp
  input_file.cpp
  json_document.cpp
  json_value.cpp
  json_writer.cpp
  loaded_model.cpp
  machine.cpp
  model_image.cpp
  model_json.cpp
  model_library.cpp
  model_rules.cpp
  model_source.cpp
  replacement.cpp
  sample_header.cpp
  sample_reader.cpp
  sample_table.cpp
  sample_thinning.cpp
  sample_writer.cpp
  text.cpp)
target_link_libraries(apollo-store
  PUBLIC apollo-tuning PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(apollo-store PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
