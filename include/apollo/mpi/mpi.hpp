// Self-tuning MPI communication. Needs no plugin; link with -lapollo-mpi.
#pragma once

#include <apollo/mpi/choice.hpp>
#include <apollo/mpi/collectives.hpp>
#include <apollo/mpi/error.hpp>
#include <apollo/mpi/halo.hpp>
#include <apollo/mpi/job.hpp>
#include <apollo/mpi/region.hpp>
