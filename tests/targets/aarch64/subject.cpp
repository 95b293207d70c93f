#include "targets/common/describe.hpp"
#include <ctisel/targets/aarch64.hpp>

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all{describe<ctisel::aarch64::machine>("aarch64", aarch64)};
    return all;
}
