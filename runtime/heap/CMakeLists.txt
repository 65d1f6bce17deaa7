target_sources(apollo-runtime-objects PRIVATE
  free_pages.cpp
  heap.cpp
  holds.cpp
  page_guard.cpp)
