#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

int main() { return ctisel::operation_id_of<op::add> != ctisel::operation_id_of<op::sub> ? 0 : 1; }
