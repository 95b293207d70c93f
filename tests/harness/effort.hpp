// The size of a random campaign.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>

namespace harness {

/// `CTISEL_EFFORT` multiplies the usual size.
inline double given_effort() {
    const char* const given = std::getenv("CTISEL_EFFORT");
    return given != nullptr ? std::stod(given) : 1;
}

/// For a campaign that counts what it has met, and so cannot shrink.
inline unsigned effort() { return static_cast<unsigned>(std::max(given_effort(), 1.0)); }

/// For one that can. It keeps at least two rounds.
inline unsigned with_effort(unsigned rounds) {
    return std::max(static_cast<unsigned>(rounds * given_effort()), 2U);
}

} // namespace harness
