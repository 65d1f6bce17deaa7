target_sources(apollo-runtime-objects PRIVATE attributes.cpp channels.cpp region.cpp)
