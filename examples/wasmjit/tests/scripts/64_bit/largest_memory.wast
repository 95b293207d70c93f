;; The whole of a 4 GiB memory can be reached, and no more.
(module
  (memory 65536)
  (func (export "size") (result i32) (memory.size))
  (func (export "last") (param i32) (result i32)
    (i32.store8 offset=0xffffffff (local.get 0) (i32.const 7))
    (i32.load8_u (i32.const -1))))
(assert_return (invoke "size") (i32.const 65536))
(assert_return (invoke "last" (i32.const 0)) (i32.const 7))
(assert_trap (invoke "last" (i32.const 1)) "out of bounds memory access")
