find_package(nlohmann_json 3.11 REQUIRED)

add_library(apollo-store STATIC
  csv_text.cpp
  figures.cpp
  file_lock.cpp
  history_file.cpp
  history_store.cpp
  input_file.cpp
  json.cpp
  json_writer.cpp
  loaded_model.cpp
  machine.cpp
  model.cpp
  model_image.cpp
  model_library.cpp
  model_source.cpp
  profile_file.cpp
  replacement.cpp
  sample_table.cpp
  sample_thinning.cpp
  sample_writer.cpp
  text.cpp)
target_link_libraries(apollo-store
  PUBLIC apollo-tuning nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(apollo-store PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# Applications only write samples, so they need no libcsv.
if(APOLLO_BUILD_TOOLS OR APOLLO_BUILD_TESTS)
  find_path(APOLLO_LIBCSV_INCLUDE_DIR csv.h REQUIRED)
  find_library(APOLLO_LIBCSV csv REQUIRED)
  add_library(apollo-sample-reader STATIC
    csv_numbers.cpp
    csv_reader.cpp
    sample_header.cpp
    sample_reader.cpp)
  target_include_directories(apollo-sample-reader SYSTEM PUBLIC "${APOLLO_LIBCSV_INCLUDE_DIR}")
  target_link_libraries(apollo-sample-reader PUBLIC apollo-store PRIVATE "${APOLLO_LIBCSV}")
endif()
