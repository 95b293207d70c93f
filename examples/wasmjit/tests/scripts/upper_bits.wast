;; A wrapped value may keep its upper half in the register, and nothing may see it there.
(module
  (func (export "ctz") (param i64) (result i32) (i32.ctz (i32.wrap_i64 (local.get 0))))
  (func (export "clz") (param i64) (result i32) (i32.clz (i32.wrap_i64 (local.get 0))))
  (func (export "popcnt") (param i64) (result i32) (i32.popcnt (i32.wrap_i64 (local.get 0)))))
(assert_return (invoke "ctz" (i64.const 0xbffc000000000000)) (i32.const 32))
(assert_return (invoke "clz" (i64.const 0xbffc000000000000)) (i32.const 32))
(assert_return (invoke "popcnt" (i64.const 0xbffc000000000000)) (i32.const 0))
