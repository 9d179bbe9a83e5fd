<?php
// The reference server of Bozza's Agent API. See docs/operations/cms.md.
//
//     CMS_DATA=/some/folder CMS_KEY=... CMS_SECRET=... php -S 127.0.0.1:8740 contrib/cms/index.php

declare(strict_types=1);

require __DIR__ . '/records.php';
require __DIR__ . '/signature.php';
require __DIR__ . '/agent.php';

const MOST_BYTES = 100 << 20;

function answer(string $method, string $path): array
{
    $body = file_get_contents('php://input', length: MOST_BYTES + 1);
    if (strlen($body) > MOST_BYTES) {
        throw new Refusal(413, 'too_large');
    }
    authenticate($_SERVER, $method, $path, $body);
    $route = $method . ' ' . substr($path, strlen(getenv('CMS_BASE_PATH') ?: ''));
    $is = function (string $pattern) use ($route, &$id): bool {
        return preg_match("#^$pattern$#D", $route, $id) === 1;
    };
    return match (true) {
        $is('GET /contract') => terms(),
        $is('POST /v1/clients/search') => search_clients(decoded($body)),
        $is('HEAD /v1/uploads/([0-9a-f]{64})') => find_upload($id[1]),
        $is('PUT /v1/uploads/([0-9a-f]{64})') => upload($id[1], $body),
        $is('PUT /v1/proposals/([0-9a-f]{32})') => submit_proposal($id[1], decoded($body)),
        $is('PUT /v1/documents/([0-9a-f]{32})') => file_document($id[1], decoded($body)),
        $is('GET /v1/decisions') => list_decisions(),
        $is('POST /v1/proposals/([0-9a-f]{32})/close') => close_proposal($id[1], decoded($body)),
        default => throw new Refusal(404, 'not_found'),
    };
}

function decoded(string $body): array
{
    return is_array($value = json_decode($body, true)) ? $value : throw new Refusal(400, 'bad_json');
}

try {
    $lock = take_turn();
    $answer = answer($_SERVER['REQUEST_METHOD'], explode('?', $_SERVER['REQUEST_URI'])[0]);
} catch (Refusal $refusal) {
    http_response_code($refusal->status);
    $answer = ['code' => $refusal->getMessage()];
}
header('Content-Type: application/json');
echo json_encode((object) $answer, JSON_THROW_ON_ERROR);
