// The least that passes for a compiled model until it is loaded.
extern "C" const void *const apollo_model_1[2] = {};
