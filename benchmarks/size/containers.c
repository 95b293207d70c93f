/* An AVL tree and a hash table, on a pool of nodes. */
#include "common.h"

typedef struct node {
    struct node *left, *right;
    int key, height;
} node;

typedef struct {
    node nodes[256];
    node* unused;
    int taken;
} pool;

API node* take(pool* from, int key) {
    node* made = from->unused;
    if (made) from->unused = made->left;
    else if (from->taken < 256) made = &from->nodes[from->taken++];
    else return NULL;
    made->left = made->right = NULL;
    made->key = key;
    made->height = 1;
    return made;
}

static int height(const node* tree) { return tree ? tree->height : 0; }

API node* measure(node* tree) {
    int left = height(tree->left), right = height(tree->right);
    tree->height = 1 + (left > right ? left : right);
    return tree;
}

API node* rotate(node* tree, int leftwards) {
    node* top = leftwards ? tree->right : tree->left;
    if (leftwards) {
        tree->right = top->left;
        top->left = measure(tree);
    } else {
        tree->left = top->right;
        top->right = measure(tree);
    }
    return measure(top);
}

API node* balance(node* tree) {
    int lean = height(tree->right) - height(tree->left);
    if (lean > 1) {
        if (height(tree->right->left) > height(tree->right->right))
            tree->right = rotate(tree->right, 0);
        return rotate(tree, 1);
    }
    if (lean < -1) {
        if (height(tree->left->right) > height(tree->left->left))
            tree->left = rotate(tree->left, 1);
        return rotate(tree, 0);
    }
    return measure(tree);
}

API node* insert(pool* from, node* tree, int key) {
    if (!tree) return take(from, key);
    if (key < tree->key) tree->left = insert(from, tree->left, key);
    if (key > tree->key) tree->right = insert(from, tree->right, key);
    return balance(tree);
}

API node* erase(pool* from, node* tree, int key) {
    if (!tree) return NULL;
    if (key < tree->key) {
        tree->left = erase(from, tree->left, key);
    } else if (key > tree->key) {
        tree->right = erase(from, tree->right, key);
    } else if (tree->left && tree->right) {
        node* next = tree->right;
        while (next->left) next = next->left;
        tree->key = next->key;
        tree->right = erase(from, tree->right, next->key);
    } else {
        node* rest = tree->left ? tree->left : tree->right;
        tree->left = from->unused;
        from->unused = tree;
        return rest;
    }
    return balance(tree);
}

typedef struct {
    uint32_t key;
    uint16_t count;
    uint8_t is_used;
} entry;

API entry* find(entry* table, uint32_t mask, uint32_t key) {
    for (uint32_t at = key * 2654435761u >> 16, step = 1;; at += step++) {
        entry* it = &table[at & mask];
        if (it->is_used && it->key != key) continue;
        it->is_used = 1;
        it->key = key;
        return it;
    }
}

API uint32_t walk(const node* tree, entry* table, uint32_t sum) {
    for (; tree; tree = tree->right) {
        sum = walk(tree->left, table, sum);
        sum = mix(sum, ++find(table, 63, (uint32_t)tree->key % 40)->count + (uint32_t)tree->height);
    }
    return sum;
}

static pool nodes;
static entry counts[64];

uint32_t run(uint32_t seed) {
    node* tree = NULL;
    for (int i = 0; i < 1000; i++) {
        int key = (int)(next_random(&seed) % 250);
        tree = i % 3 ? insert(&nodes, tree, key) : erase(&nodes, tree, key);
    }
    return walk(tree, counts, 0);
}
