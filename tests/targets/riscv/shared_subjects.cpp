#include "targets/riscv/configuration.hpp"

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all = [] {
        std::vector<subject> list;
        for (const auto& each : riscv_test::configurations()) list.push_back(each.subject);
        return list;
    }();
    return all;
}
