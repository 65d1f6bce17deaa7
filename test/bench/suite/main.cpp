// The command line of apollo-suite. Each command prints one line of JSON.
#include "commands.hpp"
#include "pool.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <iostream>

namespace suite {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

template <class Named>
const Named &find_named(const std::vector<Named> &all, const std::string &name,
                        const std::string &kind) {
  std::string known;
  for (const Named &one : all) {
    if (one.name == name)
      return one;
    known.append(known.empty() ? "" : ", ").append(one.name);
  }
  throw std::runtime_error("there is no " + kind + " '" + name + "'; the " +
                           kind + "s are " + known);
}

/// No names stand for all.
std::vector<Kernel> kernels_named(const Names &names) {
  std::vector<Kernel> kernels;
  for (const std::string &name : names)
    kernels.push_back(find_named(all_kernels(), name, "kernel"));
  return names.empty() ? all_kernels() : kernels;
}

/// No names stand for all that can run.
std::vector<Form> forms_named(const Names &names) {
  std::vector<Form> forms;
  for (const std::string &name : names) {
    forms.push_back(find_named(all_forms(), name, "form"));
    if (!forms.back().obstacle.empty())
      throw std::runtime_error("the form " + name +
                               " cannot run: " + forms.back().obstacle);
  }
  if (names.empty())
    for (const Form &form : all_forms())
      if (form.obstacle.empty())
        forms.push_back(form);
  return forms;
}

struct Request {
  Names kernels, forms;
  std::vector<int> sizes;
  int repeats = 8, rounds = 15, size = 30011;
  std::string form = "apollo", balance = "launches";
  MixOptions mix;
};

Json list_command() {
  Json listing{{"unavailable", Json::object()}};
  for (const Form &form : all_forms())
    if (form.obstacle.empty())
      listing["forms"].push_back(form.name);
    else
      listing["unavailable"][form.name] = form.obstacle;
  const std::vector<Form> runnable = forms_named({});
  for (const Kernel &kernel : all_kernels()) {
    Names forms;
    for (const Form &form : runnable)
      if (find_loop(form.loops, kernel) != nullptr)
        forms.push_back(form.name);
    listing["kernels"].push_back({{"name", kernel.name}, {"forms", forms}});
  }
  return listing;
}

Json check_command(const Request &request) {
  const std::vector<int> awkward{1, 2, 7, 63, 257, 4099, 30011};
  const std::vector<Form> forms = forms_named(request.forms);
  std::int64_t launches = 0;
  for (const Kernel &kernel : kernels_named(request.kernels))
    for (const int size : request.sizes.empty() ? awkward : request.sizes)
      launches += check(kernel, size, forms, request.repeats);
  if (launches == 0)
    throw std::runtime_error("none of these forms has any of these kernels");
  return {{"correct_launches", launches}};
}

Json table_command(const Request &request) {
  const std::vector<Form> forms = forms_named(request.forms);
  Json cells = Json::array();
  for (const Kernel &kernel : kernels_named(request.kernels))
    for (const int size : request.sizes)
      cells.push_back(
          {{"kernel", kernel.name},
           {"size", size},
           {"rounds", time_cell(kernel, size, forms, request.rounds)}});
  return {{"cells", cells}};
}

Json traffic_command(const Request &request) {
  const std::map<std::string, Store> stores{{"host", store_on_host},
                                            {"mapped", store_mapped},
                                            {"resident", store_resident}};
  Json cells = Json::array();
  for (const Kernel &kernel : kernels_named(request.kernels))
    for (const Form &form : forms_named({"target", "apollo-gpu", "apollo"}))
      for (const auto &[data, store] : stores) {
        if (form.name == "target" && data == "resident")
          continue;
        const Traffic traffic =
            count_traffic(kernel, request.size, form, store);
        cells.push_back({{"kernel", kernel.name},
                         {"form", form.name},
                         {"data", data},
                         {"launches", traffic.launches},
                         {"to", traffic.to_device},
                         {"from", traffic.from_device},
                         {"copies", traffic.copies},
                         {"allocations", traffic.allocations},
                         {"waits", traffic.waits}});
      }
  return {{"cells", cells}};
}

Json mix_command(const Request &request) {
  MixOptions options = request.mix;
  if (options.smallest > options.largest)
    throw std::runtime_error("--smallest is greater than --largest");
  options.balance = request.balance == "time" ? MixOptions::Balance::time
                                              : MixOptions::Balance::launches;
  const MixResult result = run_mix(forms_named({request.form}).front(),
                                   kernels_named(request.kernels), options);
  return {{"seconds", result.seconds},
          {"launches", result.launches},
          {"checks", result.checks}};
}

int run(int argc, char **argv) {
  CLI::App app("Loops in several forms, to check and time Apollo against",
               "apollo-suite");
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  auto *list = app.add_subcommand("list", "The kernels and their forms");
  auto *check = app.add_subcommand("check", "Hold forms against serial loops");
  auto *table = app.add_subcommand("table", "Time forms side by side");
  auto *mix = app.add_subcommand("mix", "Time one form on mixed problems");
  auto *traffic = app.add_subcommand("traffic", "Count the bytes that move");

  Request request;
  const CLI::Range size(1, largest_size), count(1, 1'000'000);
  for (CLI::App *command : {check, table, mix, traffic})
    command->add_option("--kernels", request.kernels, "By default, all")
        ->delimiter(',');
  for (CLI::App *command : {check, table}) {
    command
        ->add_option("--forms,--form", request.forms,
                     "By default, all that can run")
        ->delimiter(',');
    command->add_option("--sizes", request.sizes, "Trip counts")
        ->delimiter(',')
        ->check(size)
        ->required(command == table);
  }
  check->add_option("--repeats", request.repeats, "Launches of each problem")
      ->check(count);
  table->add_option("--rounds", request.rounds, "Timings of each form")
      ->check(count);
  traffic->add_option("--size", request.size, "The trip count")->check(size);
  mix->add_option("--form", request.form, "The form to time");
  mix->add_option("--seed", request.mix.seed, "Fixes the sizes and the order");
  mix->add_option("--steps", request.mix.steps, "Visits to each problem")
      ->check(count);
  mix->add_option("--balance", request.balance, "What all sizes get alike")
      ->check(CLI::IsMember({"launches", "time"}));
  mix->add_option("--problems", request.mix.problems, "Sizes for each kernel")
      ->check(CLI::Range(1, 10'000));
  mix->add_option("--smallest", request.mix.smallest, "The least size")
      ->check(size);
  mix->add_option("--largest", request.mix.largest, "The greatest size")
      ->check(size);
  CLI11_PARSE(app, argc, argv);

  if (*list)
    std::cout << list_command() << '\n';
  else if (*check)
    std::cout << check_command(request) << '\n';
  else if (*table)
    std::cout << table_command(request) << '\n';
  else if (*traffic)
    std::cout << traffic_command(request) << '\n';
  else
    std::cout << mix_command(request) << '\n';
  return 0;
}

} // namespace
} // namespace suite

int main(int argc, char **argv) {
  try {
    return suite::run(argc, argv);
  } catch (const std::exception &error) {
    std::cerr << "apollo-suite: error: " << error.what() << '\n';
    return 1;
  }
}
