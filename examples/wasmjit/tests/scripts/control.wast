;; Merges and conditions that a one-pass SSA builder could get wrong.
(module
  (func (export "rotate") (param $n i32) (result i32 i32 i32)
    (local $a i32) (local $b i32) (local $c i32)
    (local.set $b (i32.const 1))
    (local.set $c (i32.const 2))
    (loop $again
      (local.get $b) (local.get $c) (local.get $a)
      (local.set $c) (local.set $b) (local.set $a)
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $a) (local.get $b) (local.get $c))

  ;; $last is read only at the top of the outer loop, two back edges away from where it is set.
  (func (export "nested") (param $n i32) (result i32) (local $last i32) (local $sum i32)
    (loop $outer
      (local.set $sum (i32.add (local.get $sum) (local.get $last)))
      (if (i32.eqz (local.get $n)) (then (return (local.get $sum))))
      (loop $inner
        (br_if $outer (i32.and (local.tee $n (i32.sub (local.get $n) (i32.const 1))) (i32.const 1)))
        (br_if $outer (i32.eqz (local.get $n)))
        (local.set $last (local.get $n))
        (br $inner)))
    (unreachable))

  (func (export "else_sees_the_old_value") (param i32) (result i32) (local i32)
    (local.set 1 (i32.add (local.get 0) (i32.const 10)))
    (if (result i32) (local.get 0)
      (then (local.tee 1 (i32.const 1)))
      (else (local.get 1))))

  (func (export "not_less") (param f64 f64) (result i32 i32 i32)
    (i32.eqz (f64.lt (local.get 0) (local.get 1)))
    (select (i32.const 1) (i32.const 0) (i32.eqz (f64.lt (local.get 0) (local.get 1))))
    (if (result i32) (f64.lt (local.get 0) (local.get 1))
      (then (i32.const 0))
      (else (i32.const 1))))

  (func (export "table_into_loop") (param $n i32) (result i32)
    (block $done (result i32)
      (i32.const 0)
      (loop $again (param i32) (result i32)
        (i32.add (local.get $n))
        (br_table $done $again $again $again
          (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))))

(assert_return (invoke "rotate" (i32.const 4)) (i32.const 1) (i32.const 2) (i32.const 0))
(assert_return (invoke "nested" (i32.const 5)) (i32.const 8))
(assert_return (invoke "else_sees_the_old_value" (i32.const 0)) (i32.const 10))
(assert_return (invoke "not_less" (f64.const nan) (f64.const 1))
  (i32.const 1) (i32.const 1) (i32.const 1))
(assert_return (invoke "not_less" (f64.const 0) (f64.const 1))
  (i32.const 0) (i32.const 0) (i32.const 0))
(assert_return (invoke "table_into_loop" (i32.const 6)) (i32.const 21))
