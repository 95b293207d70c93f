// What the solver gained after release 0.1.
#include <ctisel/semantics.hpp>

int main() {
    const ctisel::solver missing("./no such solver");
    return !missing.works() && !missing.failure().empty() ? 0 : 1;
}
