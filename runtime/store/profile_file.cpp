#include "store/profile_file.hpp"

#include "store/figures.hpp"
#include "store/json.hpp"
#include "store/json_writer.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

constexpr Format profile_format{"apollo-profile", 1};

Json json_of(const LoopProfile &loop) {
  Json variants = Json::object();
  for (const VariantUse &use : loop.variants)
    variants[use.name] = {{"launches", use.launches}, {"seconds", use.seconds}};
  return {{"group", loop.group},
          {"location", loop.location},
          {"function", loop.function},
          {"nested", loop.is_nested},
          {"variants", variants},
          {"bytes_moved", loop.bytes_moved},
          {"extent_checks", loop.extent_checks},
          {"choices", loop.choices}};
}

std::vector<std::string> parse_texts(const JsonValue &json) {
  std::vector<std::string> texts;
  for (const JsonValue &item : json.items())
    texts.push_back(item.text());
  return texts;
}

LoopProfile parse_loop(const JsonValue &json) {
  LoopProfile loop{json.at("group").text(), json.at("location").text(),
                   json.at("function").text(), json.at("nested").boolean()};
  for (const JsonValue &use : json.at("variants").members())
    loop.variants.push_back(
        {use.key(), use.at("launches").count(), use.at("seconds").number()});
  if (loop.variants.empty())
    json.reject("a loop has no variant");
  loop.bytes_moved = json.at("bytes_moved").count();
  loop.extent_checks = json.at("extent_checks").count();
  loop.choices = parse_texts(json.at("choices"));
  return loop;
}

} // namespace

std::uint64_t LoopProfile::launches() const {
  std::uint64_t sum = 0;
  for (const VariantUse &use : variants)
    sum += use.launches;
  return sum;
}

double LoopProfile::seconds() const {
  double sum = 0;
  for (const VariantUse &use : variants)
    sum += use.seconds;
  return sum;
}

std::string LoopProfile::place() const {
  std::string place = location.substr(location.rfind('/') + 1);
  if (std::count(place.begin(), place.end(), ':') > 1)
    place.erase(place.rfind(':'));
  return place;
}

std::string LoopProfile::title(std::size_t width) const {
  constexpr std::size_t least_of_function = 8;
  const std::string where = shortened(place(), width - least_of_function - 1);
  const std::size_t room = width - characters_in(where) - 1;
  // The outer scopes say the least, but an operator needs its class.
  std::string_view name = function;
  for (std::size_t end = 0;
       name.size() > room &&
       (end = name.find("::")) < name.find_first_of("<[") &&
       !starts_with(name.substr(end + 2), "operator");)
    name.remove_prefix(end + 2);
  return where + ' ' + shortened(name, room);
}

double Profile::seconds_outside_tuned_loops() const {
  double outside = seconds;
  for (const LoopProfile &loop : loops)
    if (!loop.is_nested && !loop.is_as_written())
      outside -= loop.seconds();
  constexpr double clock_resolution = 1e-9;
  return outside < clock_resolution ? 0 : outside;
}

std::string profile_json(const Profile &profile, const std::string &path) {
  Json json{{"format", profile_format.text()},
            {"mode", profile.mode},
            {"rank", profile.rank ? Json(*profile.rank) : Json()},
            {"ranks", profile.ranks},
            {"seconds", profile.seconds},
            {"loops", Json::array()},
            {"hints", profile.hints}};
  for (const LoopProfile &loop : profile.loops)
    json["loops"].push_back(json_of(loop));
  return json_text(json, path,
                   [](const Json &, std::size_t depth) { return depth > 1; });
}

Profile parse_profile(std::string_view content, const std::string &path) {
  const JsonDocument document(path, content, profile_format);
  const JsonValue &json = document.root();
  Profile profile;
  profile.mode = json.at("mode").text();
  if (const JsonValue *rank = json.find("rank"))
    profile.rank = static_cast<int>(rank->count());
  profile.ranks = std::max(static_cast<int>(json.at("ranks").count()), 1);
  profile.seconds = json.at("seconds").number();
  for (const JsonValue &loop : json.at("loops").items())
    profile.loops.push_back(parse_loop(loop));
  profile.hints = parse_texts(json.at("hints"));
  return profile;
}

} // namespace apollo::runtime
