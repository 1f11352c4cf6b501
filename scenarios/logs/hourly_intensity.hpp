#pragma once

#include <iosfwd>
#include <limits>
#include <string>
#include <vector>

namespace giveortake {

/// The mean intensity under some work, as it builds up.
struct Weighing {
  double weight = 0;
  double weighted = 0;
  double first_uncovered = std::numeric_limits<double>::infinity();  // a time that the export lacks

  void add(const Weighing& other, double share = 1);
};

/// A grid's export, such as Electricity Maps'. Each row holds from its time for one step of the series.
class HourlyIntensity {
 public:
  /// `column` may be empty, or any part of a header. Throws InputError.
  HourlyIntensity(const std::string& origin, std::istream& bytes, const std::string& column);

  [[nodiscard]] const std::string& header() const { return header_; }
  /// The grid that it names, or nothing.
  [[nodiscard]] const std::string& zone() const { return zone_; }
  /// For work that is spread evenly between two instants.
  [[nodiscard]] Weighing weigh(double start, double end, double weight) const;
  /// In g/kWh. Throws InputError if the export lacks a time that was weighed.
  [[nodiscard]] double mean(const Weighing& weighing) const;

 private:
  struct Step {
    double start;
    double intensity;
    double area_before = 0;  // of intensity over time
    double covered_until = 0;
  };

  [[nodiscard]] const Step* step_at(double time) const;

  std::string origin_;
  std::string header_;
  std::string zone_;
  std::vector<Step> steps_;
};

}  // namespace giveortake
