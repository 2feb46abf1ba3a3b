#include "review.hpp"

namespace charpipe::cli {

void deliver_review(const review::Review& review, const Arguments& arguments, Report& report) {
  const std::string folder = arguments.required("--review");
  review::write_review(folder, review);
  Strings names;
  for (const auto& file : review.files) names.push_back(file.first);
  report.say("Wrote a review in {}: {}", folder, join(names));
  report.lines.insert(report.lines.end(), review.lines.begin(), review.lines.end());
  Json& result = report.result.set("review", review.facts);
  result.set("output", folder);
  result.set("files", names);
}

}  // namespace charpipe::cli
