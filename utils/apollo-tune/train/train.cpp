#include "train/train.hpp"

#include "terminal/warning.hpp"
#include "train/model_files.hpp"
#include "train/summary.hpp"

#include <iostream>

namespace apollo::tune {

void train(const TrainOptions &options) {
  const ModelFiles files(options.name);
  files.check_replaceable();

  const Dataset dataset =
      make_dataset(load_samples(options.inputs), options.machine);
  for (const std::string &file : dataset.copies)
    warn(file + ": left out, as the same run was read already");

  const Training training = options.leaves_one_out
                                ? train_leaving_one_out(dataset)
                                : train_model(dataset);
  // First, as a reader that closes the pipe ends this process.
  const ModelFiles::Outcome outcome =
      files.write(training.model, !options.skips_library);

  print_summary(std::cout, dataset, training, options.leaves_one_out);
  std::cout << "\nWrote";
  for (const std::string &file : outcome.written)
    std::cout << ' ' << printable(file);
  std::cout << '\n' << std::flush;
  for (const std::string &warning : outcome.warnings)
    warn(warning);
}

} // namespace apollo::tune
