// Apollo's source API. Without the plugin every loop runs on the host.
#pragma once

#include <apollo/atomics.hpp>
#include <apollo/features.hpp>
#include <apollo/forall.hpp>
#include <apollo/policies.hpp>
#include <apollo/reducers.hpp>
#include <apollo/resident.hpp>
#include <apollo/segments.hpp>
